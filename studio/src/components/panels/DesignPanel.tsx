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

export function DesignPanel() {
  const level = scope.value;
  const [search, setSearch] = useState("");
  const all = Object.keys(catalogue.value?.options ?? {}).filter((name) =>
    optionOf(name, level).scopes.includes(level),
  );
  const figures = level === "die" ? dieStatus.value?.preview?.figures : undefined;
  const ofShape = {
    shape: level === "die",
    proportions: figures?.proportions.length,
    stretch: figures?.stretches,
  };
  const canLieAcross =
    level === "face" &&
    reachedFaces().some(([state]) => statusOf(state).preview?.scene.sharesFaces) &&
    ["label", "art", "art_above", "across"].some((name) => editedSetting(name, level).from);
  const isCommon = (name: string) =>
    (name === "across" && canLieAcross) ||
    ofShape[name as keyof typeof ofShape] ||
    (optionOf(name, level).onFace || MOSTLY_FOR_A_FACE.includes(name)
      ? level === "face"
      : optionOf(name, level).isCommon);
  // The search still finds these: Export and the face's reach have the first four, and the die or the route has no use for the rest.
  const isIdle = (name: string) => isSetAside(name) && !optionOf(name, level).isDesign;
  const unlisted = ["route", "format", "only", "from_set", ...(figures ? Object.keys(ofShape) : [])];
  const others = all.filter((name) => !isCommon(name) && !unlisted.includes(name) && !isIdle(name));
  const isBalanced = ["centroid", "inertia"].includes(`${settingOf("compensate", level).value}`);
  const rank = (name: string) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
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
          {all
            .filter((name) => isCommon(name) && (name !== "vary" || isBalanced))
            .sort((one, other) => rank(one) - rank(other))
            .map((name) => (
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
