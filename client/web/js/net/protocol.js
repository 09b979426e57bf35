// The shapes of the protocol's messages, as far as the page reads them. Types only.

/**
 * @typedef {"tictactwo" | "tictactoe"} GameName
 * @typedef {{initial_ms: number, increment_ms: number}} Clock
 * @typedef {{winner: number, reason: string}} Result
 * @typedef {object} Credentials
 * @property {string} [name]
 * @property {string} [token]
 * @property {string} [admin]
 * @property {{name?: string, token?: string}} [looksOnAs] a member's, to be a mere onlooker
 *
 * @typedef {object} Wish The fields of `create`; `seek` reads the first two.
 * @property {GameName} game
 * @property {Clock | null} [clock]
 * @property {string} [room]
 * @property {number} [seat]
 * @property {string} [position]
 * @property {string | null} [opponent]
 * @property {boolean} [private]
 *
 * @typedef {{name: string, token: string, registered: boolean, rooms: string[]}} Welcome
 * @typedef {{type: "joined", room: string, seat: number, id?: number}} Joined
 * @typedef {{type: "turn", room: string, match: number, ply: number, legal?: string[]}} Turn
 *
 * @typedef {object} State
 * @property {"state"} type
 * @property {string} room
 * @property {number} match
 * @property {GameName} game
 * @property {"waiting" | "playing" | "over"} status
 * @property {number} ply
 * @property {number} turn
 * @property {(string | null)[]} players
 * @property {string | null} last
 * @property {string} position
 * @property {number[] | null} clock_ms
 * @property {Result | null} result
 * @property {number[]} score
 * @property {number[]} [line]
 *
 * @typedef {object} Details
 * @property {"details"} type
 * @property {string} room
 * @property {number} match
 * @property {string} start
 * @property {string[]} moves
 * @property {number} move_limit
 * @property {Clock | null} clock
 * @property {string | null} opponent
 * @property {number | null} tournament
 * @property {boolean[]} present
 * @property {boolean[]} draw
 * @property {boolean[]} rematch
 *
 * @typedef {{type: "rejected", room: string, seat: number, yours: boolean, move: string,
 *            message: string}} Rejected
 * @typedef {{type: "presence", room: string, seat: number, present: boolean, left: boolean,
 *            grace_ms: number | null}} Presence
 * @typedef {{type: "offer", room: string, seat: number, offer: "draw" | "rematch"}} Offer
 * @typedef {{type: "chat", room: string, name: string, text: string}} Chat
 * @typedef {State | Turn | Details | Rejected | Presence | Offer | Chat
 *   | {type: "closed", room: string}} RoomMessage
 * @typedef {RoomMessage | Joined
 *   | {type: "table", percent: number, ready: boolean}
 *   | {type: "tournament", tournament: number, name: string, status: string}} Message
 *
 * @typedef {{room: string, game: GameName, players: string[], ply: number,
 *            position: string}} Listed
 * @typedef {{match: number, game: GameName, players: string[], seat: number, plies: number,
 *            result: Result}} Played
 * @typedef {{room: string, game: GameName, players: string[], start: string, moves: string[],
 *            positions: string[], result: Result, line?: number[]}} GameRecord
 * @typedef {{seat: number, move: string, best: number, value: number, verdict: string,
 *            better: string | null}} Judged
 * @typedef {{tournament: number, name: string, game: GameName, format: string, status: string,
 *            played: number, total: number}} Tournament
 * @typedef {{rank: number, name: string, points: number, wins: number, draws: number,
 *            losses: number, tiebreak: number, accuracy: number | null,
 *            withdrawn: boolean}} Entrant
 * @typedef {Tournament & {round: number, rounds: number, standings: Entrant[],
 *                         live: Listed[], tiebreak_name: string}} Standings
 *
 * @typedef {object} Replies What answers each request.
 * @property {Welcome} hello
 * @property {{name: string, token: string}} register
 * @property {Joined} create
 * @property {Joined} join
 * @property {Joined} seek
 * @property {Joined} watch
 * @property {Details} details
 * @property {{rooms: Listed[], total: number}} list
 * @property {{match: number, ply: number, move: string, value: number | null}} hint
 * @property {GameRecord} record
 * @property {{plies: Judged[]}} review
 * @property {{games: Played[], totals: {wins: number, losses: number, draws: number}}} history
 * @property {{players: {name: string, rating: number, games: number}[]}} leaderboard
 * @property {{tournaments: Tournament[]}} tournaments
 * @property {Standings} standings
 * @property {unknown} ping
 * @property {unknown} move
 * @property {unknown} leave
 * @property {unknown} resign
 * @property {unknown} draw
 * @property {unknown} rematch
 * @property {unknown} chat
 */

export {};
