// The page's own types. Those that it shares with the program are generated, in `scene.d.ts`.

import type { Button } from "./scene.js";

export type * from "./scene.js";

/** What an input says besides its name. */
export type Particulars = { square?: [number, number]; number?: number; text?: string };

/** The little that the page remembers for itself. */
export type Local = {
  muted: boolean;
  /** A tap guesses, and does not aim. */
  pencil: boolean;
  /** On a small screen, the player's own grid is the large one. */
  swapped: boolean;
  chatting: boolean;
  away: boolean;
  /** The list of tools is open. */
  tools: boolean;
};

/** What drawing needs of the page: its own state, and ways to act. */
export type Page = {
  wish(name: string, particulars?: Particulars): void;
  press(button: Button): void;
  transfer(path: string, body?: Blob): Promise<Response>;
  set(change: Partial<Local>): void;
  local: Local;
};
