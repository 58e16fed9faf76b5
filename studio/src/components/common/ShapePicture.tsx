import type { ShapeOffer } from "../../api/types";
import { asHex, settingOf } from "../../store/settings";

const MIDDLE = 0.55;

export function ShapePicture({ offer }: { offer: ShapeOffer }) {
  const colour = asHex("colour", settingOf("colour", "set").value);
  const shade = (light: number) => {
    const tint = light > MIDDLE ? `white ${(light - MIDDLE) * 80}%` : `black ${(MIDDLE - light) * 60}%`;
    return `color-mix(in oklab, ${colour}, ${tint})`;
  };
  return (
    <svg class="shape-picture" viewBox="-54 -54 108 108" aria-hidden="true">
      {offer.sketch.map(({ path, light }) => (
        <path key={path} d={path} style={{ fill: shade(light) }} />
      ))}
    </svg>
  );
}

/** Its heading is the kind of die; or the shape's name, if all the cards are for one die. */
export function ShapeCard(props: {
  offer: ShapeOffer;
  onChoose: () => void;
  isChosen?: boolean;
  isForOneDie?: boolean;
}) {
  return (
    <button type="button" class="card" aria-pressed={props.isChosen} onClick={props.onChoose}>
      <ShapePicture offer={props.offer} />
      <b>{props.isForOneDie ? props.offer.title : props.offer.die}</b>
      <span>{props.isForOneDie ? `${props.offer.sides} sides` : props.offer.title}</span>
      {props.offer.isSimulated && <span>Odds depend on the table</span>}
    </button>
  );
}
