import { useState } from "preact/hooks";
import type { Values } from "../../api/types";
import { addDice } from "../../store/edits";
import { dialog, tab } from "../../store/selection";
import { allOffers } from "../../store/shapes";
import { Segments } from "../common/Segments";
import { ShapeCard } from "../common/ShapePicture";

// For sorting: a d00 comes straight after the d10.
const sides = (die: string) => (die === "d00" ? 10.5 : Number(die.slice(1)));

export function Gallery() {
  return <DieChoice verb="Add" onChoose={add} />;
}

/** Every kind of die on every shape. `onChoose` gets the die's table for a job. */
export function DieChoice({ verb, onChoose }: { verb: string; onChoose: (table: Values) => void }) {
  const [filter, setFilter] = useState("");
  const offers = allOffers()?.toSorted(
    (one, other) => sides(one.die) - sides(other.die) || Number(other.isUsual) - Number(one.isUsual),
  );
  if (!offers) return <p class="help">Drawing the shapes…</p>;
  const kinds = [...new Set(offers.map((offer) => offer.die))];
  const chooseOther = (event: SubmitEvent) => {
    event.preventDefault();
    onChoose({ die: `d${new FormData(event.currentTarget as HTMLFormElement).get("sides")}` });
  };
  return (
    <>
      <p class="help">
        A die is named for how many numbers it has: a d6 has six. A d00 shows tens, from 00 to 90.
      </p>
      <Segments
        class="chips"
        label="Sides"
        choices={[["", "All"], ...kinds.map((kind): [string, string] => [kind, kind])]}
        chosen={filter}
        onChoose={setFilter}
      />
      <div class="gallery">
        {offers
          .filter((offer) => !filter || offer.die === filter)
          .map((offer) => (
            <ShapeCard
              key={`${offer.die} ${offer.shape}`}
              offer={offer}
              onChoose={() => onChoose({ die: offer.die, ...(!offer.isUsual && { shape: offer.shape }) })}
            />
          ))}
      </div>
      <form class="row" onSubmit={chooseOther}>
        <label class="tick">
          Or any number of sides
          <input type="number" name="sides" min={2} max={50} defaultValue="7" required />
        </label>
        <button type="submit">{verb}</button>
      </form>
    </>
  );
}

async function add(table: Values): Promise<void> {
  dialog.value = null;
  if (await addDice([table])) tab.value = "design";
}
