// The forms of what the program sends, and of what the page sends back. `scenes/base.py` makes them.

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {string} tone
 * @property {number | null} [turn]
 * @property {boolean} [loud]
 * @property {string} [brief] in place of `text`, where there is little room
 * @property {string} [keys] follows `text`, where there is a keyboard
 */

/**
 * @typedef {object} Button
 * @property {string} label
 * @property {string} name of its wish
 * @property {boolean} enabled
 * @property {string | null} [key]
 * @property {string} [icon]
 * @property {string} [note]
 * @property {boolean} [primary]
 * @property {boolean} [on] for one that switches
 * @property {[string, string] | null} [ask] a question to put first, and the consequence
 * @property {Block[]} [opens] to read, in place of a wish
 * @property {Button} [beside]
 * @property {Board[]} [boards]
 */

/** @typedef {{row: number, column: number, length: number, down: boolean, shape: string, sunk: boolean}} Hull */
/** @typedef {{name: string, shape: string, marks: string[]}} ShipState */

/**
 * A `Picture` of the model, with each square as its name.
 * @typedef {object} Board
 * @property {string} id
 * @property {string} title
 * @property {string[]} rows their letters
 * @property {number} columns
 * @property {Record<string, string>} chart
 * @property {Record<string, string>} meanings of the marks
 * @property {Record<string, string>} labels
 * @property {Record<string, number>} heat
 * @property {Hull[]} hulls
 * @property {string | null} cursor
 * @property {string[]} selected
 * @property {string[]} marked
 * @property {string[]} guessed
 * @property {string[]} doubted
 * @property {string[]} last
 * @property {string[]} wrong
 * @property {string} caption
 * @property {boolean} fleet_shown
 * @property {"aim" | "place" | "try" | ""} [use]
 * @property {boolean} [active] the next shot falls on it
 * @property {boolean} [ours]
 * @property {number} [salvos] how many have fallen on it
 * @property {number} [hits] of the last salvo, whose squares may not show them
 * @property {number} [held] the hull in hand
 * @property {number[]} [misplaced]
 * @property {ShipState[]} [roster]
 */

/**
 * @typedef {object} Field
 * @property {string} name of its wish
 * @property {string} label
 * @property {string} value
 * @property {string} placeholder
 * @property {string[] | null} [choices]
 * @property {string} [note]
 * @property {boolean} [detail]
 * @property {boolean} [focus]
 */

/**
 * @typedef {{heading?: string} & (
 *   | {kind: "lines", lines: Line[]}
 *   | {kind: "table", columns: string[], rows: string[][], buttons: (Button | null)[]}
 *   | {kind: "choices", buttons: Button[]}
 *   | {kind: "boards", boards: Board[]}
 *   | {kind: "fields", fields: Field[]}
 *   | {kind: "entry"} & Field
 *   | {kind: "qr", rows: string[]}
 *   | {kind: "code", text: string}
 *   | {kind: "commands", commands: string[]}
 *   | {kind: "radar"}
 * )} Block
 */

/** @typedef {{whose: string, spent: number, limit: number | null, running: boolean, ours: boolean}} Clock */
/** @typedef {{number: number, hits: number, sunk: string[], current: boolean, doubted: boolean}} Salvo */

/**
 * All that the page shows.
 * @typedef {object} Scene
 * @property {string} screen
 * @property {string} [id]
 * @property {string} [moment] goes back with each wish
 * @property {string | number} [match]
 * @property {string} [title]
 * @property {Line[]} [badges]
 * @property {Button} [back]
 * @property {Button[]} [tools]
 * @property {Button[]} [actions]
 * @property {Button[]} [matches]
 * @property {Line} [headline]
 * @property {string} [outcome]
 * @property {Line[]} [prompt]
 * @property {Line[]} [log]
 * @property {Board[]} [boards]
 * @property {Block[]} [blocks]
 * @property {Block[]} [notices] in place of the matches, while there are none
 * @property {Clock | null} [clock]
 * @property {Salvo[] | null} [ledger]
 * @property {{name: string, most: number}} [chat]
 * @property {{at: number, end: number, label: string}} [slider]
 * @property {boolean} [salvo] a tap marks a square, and does not fire
 * @property {boolean} [clears] Escape has an aim or a try to clear
 * @property {boolean} [wide]
 * @property {string} [trust] whom a phone's player relies on
 * @property {string} [away] what to say if the program stops answering
 * @property {boolean} [receipt] the program wants to be told that this scene has arrived
 * @property {boolean} [over] the program has ended for good
 * @property {number} [rings] goes up when the player should look
 * @property {boolean} [muted]
 * @property {boolean} [still] effects are switched off
 */

/** @typedef {{square?: [number, number], number?: number, text?: string}} Particulars */

/**
 * What drawing needs of the page: its own little state, and ways to act.
 * @typedef {object} Page
 * @property {(name: string, particulars?: Particulars) => void} wish
 * @property {(button: Button) => void} press
 * @property {(change: Partial<Local>) => void} set
 * @property {Local} local
 */

/**
 * @typedef {object} Local
 * @property {boolean} muted
 * @property {boolean} pencil a tap guesses, and does not aim
 * @property {boolean} swapped on a narrow screen, the player's own grid is the large one
 * @property {boolean} chatting
 * @property {boolean} away
 * @property {"tools" | Button | null} dialog
 */

export {};
