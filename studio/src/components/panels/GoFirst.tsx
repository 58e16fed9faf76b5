import { get } from "../../api/client";
import { addDice } from "../../store/edits";
import { telling } from "../../store/notices";

export function GoFirst() {
  return (
    <details>
      <summary>Add Go First dice</summary>
      <p class="help">
        Each player rolls one, and the highest goes first. No roll is a tie, and every order of play is
        equally likely.
      </p>
      <div class="buttons">
        {["2", "3", "4"].map((players) => (
          <button key={players} type="button" onClick={() => add(players)}>
            For {players} players
          </button>
        ))}
      </div>
    </details>
  );
}

function add(players: string): void {
  telling(
    get("go-first", { players }).then((tables) => addDice(tables, `Added ${players} dice to the set.`)),
  );
}
