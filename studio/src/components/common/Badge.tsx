import type { Odds } from "../../api/types";
import type { Status } from "../../store/previews";
import { Icon, type IconName } from "./Icon";

export type Standing = Odds["verdict"] | "problem" | "waiting";

const LOOKS: Record<Standing, [string, IconName | null]> = {
  pass: ["Fair", "pass"],
  unknown: ["Cannot tell", "warn"],
  warn: ["Slightly biased", "warn"],
  fail: ["Biased", "warn"],
  problem: ["Cannot be made", "close"],
  waiting: ["Working", null],
};

export function standingOf(status: Status): Standing {
  return status.problems.length ? "problem" : (status.preview?.odds.verdict ?? "waiting");
}

export function Badge(props: { standing: Standing; words?: string; isSmall?: boolean }) {
  const [usual, icon] = LOOKS[props.standing];
  const { standing, words = usual, isSmall } = props;
  return (
    <span class={`badge ${standing} ${isSmall ? "small" : ""}`} title={words}>
      {icon && <Icon name={icon} />}
      <span class={isSmall ? "unseen" : ""}>{words}</span>
    </span>
  );
}
