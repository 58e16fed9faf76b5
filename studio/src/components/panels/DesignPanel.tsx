import { useState } from "preact/hooks";
import type { Scope } from "../../api/types";
import { about } from "../../logic/notes";
import { capitalised } from "../../logic/words";
import { pickHighest } from "../../store/labels";
import { dieStatus, statusOf } from "../../store/previews";
import { chooseDie, chooseFaces, die, faces, scope, sharedFace, view } from "../../store/selection";
import { editedSetting, isSetAside, optionOf, settingOf } from "../../store/settings";
import { RANKS, reachedFaces } from "../../store/sharedFaces";
import { catalogue } from "../../store/state";
import { Notes } from "../common/Notes";
import { Segments } from "../common/Segments";
import { Field } from "../fields/Field";
import { DieHeader } from "./DieHeader";
import { FoundSettings } from "./FoundSettings";
import { CopyFace, FaceChips } from "./faces";
import { FaceReach, SharedFaces } from "./sharedFaces";

// These lead; any other common option follows them.
const FIRST =
  "shape proportions stretch style label art across scale turn offset emboss font colour ink border pattern panel weight size copies edge".split(
    " ",
  );
const MOSTLY_FOR_A_FACE = ["turn", "offset"];
// The Export tab has the first three, and `FaceReach` the last.
const SHOWN_ELSEWHERE = ["route", "format", "only", "from_set"];

export function DesignPanel() {
  const level = scope.value;
  const [search, setSearch] = useState("");
  const { common, others } = listedOptions(level);
  const levels: [Scope, string][] = [
    ["set", "Whole set"],
    ["die", die.value?.name ?? "Die"],
    ["face", faceWords()],
  ];
  return (
    <>
      <Segments label="Settings for" choices={levels} chosen={level} onChoose={moveTo} />
      {level === "die" && die.value && <DieHeader key={die.value.id} state={die.value} />}
      {level !== "set" && die.value && (
        <Notes
          notes={about(
            die.value.name,
            die.value.problems.filter((note) => note.lostFace),
          )}
        />
      )}
      {level === "face" && <FaceChips />}
      {level === "face" && <FaceReach />}
      <input
        type="search"
        placeholder="Search all settings"
        aria-label="Search all settings"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {search.trim() ? (
        <FoundSettings search={search} level={level} onMove={moveTo} />
      ) : (
        <>
          {common.map((name) => (
            <Field key={name} name={name} level={level} isExplained={name === "compensate"} />
          ))}
          {level === "face" && !sharedFace.value && <CopyFace />}
          {level === "set" && <SharedFaces />}
          <div class="groups">
            {catalogue.value?.groups.map((group) => (
              <Group
                key={group}
                title={group}
                level={level}
                names={others.filter((name) => optionOf(name, level).group === group)}
              />
            ))}
          </div>
        </>
      )}
    </>
  );
}

/** The options that stand in the open, in order, and those that go in the groups. The search finds the rest. */
function listedOptions(level: Scope): { common: string[]; others: string[] } {
  const all = Object.keys(catalogue.value?.options ?? {}).filter((name) =>
    optionOf(name, level).scopes.includes(level),
  );
  const figures = level === "die" ? dieStatus.value?.preview?.figures : undefined;
  const suitsShape: Record<string, boolean> = {
    shape: level === "die",
    proportions: !!figures?.proportions.length,
    stretch: !!figures?.stretches,
  };
  const isCommon = (name: string) => {
    if (suitsShape[name] || (name === "across" && level === "face" && canLieAcross())) return true;
    const option = optionOf(name, level);
    return option.onFace || MOSTLY_FOR_A_FACE.includes(name) ? level === "face" : option.isCommon;
  };
  // The die's shape, or the route, has no use for it.
  const isUseless = (name: string) =>
    (!!figures && suitsShape[name] === false) || (isSetAside(name) && !optionOf(name, level).isDesign);
  const isBalanced = ["centroid", "inertia"].includes(`${settingOf("compensate", level).value}`);
  const rank = (name: string) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  return {
    common: all
      .filter((name) => isCommon(name) && (name !== "vary" || isBalanced))
      .sort((one, other) => rank(one) - rank(other)),
    others: all.filter((name) => !isCommon(name) && !SHOWN_ELSEWHERE.includes(name) && !isUseless(name)),
  };
}

/** Whether the chosen faces have a label or a picture, on a die whose faces each show several values. */
function canLieAcross(): boolean {
  return (
    reachedFaces().some(([state]) => statusOf(state).preview?.scene.sharesFaces) &&
    ["label", "art", "art_above", "across"].some((name) => editedSetting(name, "face").from)
  );
}

function Group({ title, names, level }: { title: string; names: string[]; level: Scope }) {
  const [isOpen, setOpen] = useState(false);
  const changed = names.filter((name) => editedSetting(name, level).from === level).length;
  if (!names.length) return null;
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {capitalised(title)}
        {changed > 0 && <span class="origin">{changed} changed</span>}
      </summary>
      {isOpen && names.map((name) => <Field key={name} name={name} level={level} isExplained />)}
    </details>
  );
}

function faceWords(): string {
  const shared = sharedFace.value;
  if (shared) return RANKS.includes(shared) ? `${capitalised(shared)} faces` : `Every ${shared}`;
  const count = faces.value.length;
  return count > 1 ? `${count} faces` : count ? `Face ${faces.value[0]}` : "A face";
}

function moveTo(level: Scope): void {
  if (level !== "set" && die.value && !faces.value.length) chooseDie(die.value.id);
  if (level !== "face") {
    chooseFaces([]);
    scope.value = level;
  } else if (!faces.value.length) {
    if (view.value !== "net") view.value = "die";
    pickHighest();
  }
}
