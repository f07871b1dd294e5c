// Generates the inner loops of the Montgomery product: column sums of 13-bit signed digits by `i32x4.dot_i16x8_s`,
// which does eight digit products at once.
//
// A word is two digits. One operand, the rows, is stored backwards, so that word p splats as (a₂ₚ, a₂ₚ₋₁) for even
// columns and as (a₂ₚ₊₁, a₂ₚ) for odd ones; both meet the same four words of the other operand. A tile is eight words
// of the result, held in four accumulators.

const DIGIT_BITS = 13;
const MOST_WORDS = 160;
/** Half the radix, plus the carry that a single pass leaves. `assertBounds` shows that it is enough. */
const DIGIT_BOUND = 4288;
/** Words of a tile. Sixteen are no faster: they save loads, but waste more at the edges of each triangle. */
const TILE = 8;
/** What a word of rows adds to a lane at most. */
const STEP_BOUND = 2 * DIGIT_BOUND ** 2;
/** The diagonal of a square adds as much as this many steps. */
const DIAGONAL_STEPS = TILE + 1;

/** How many steps, in fours, a 32-bit lane holds if each counts `weight` times and `taken` are spent. */
const stepsThatFit = (weight: number, taken: number): number => ((2 ** 31 / STEP_BOUND - taken) / weight) & ~3;

function assertBounds(): void {
  // A column of a·b + q·n, and the unsigned low parts of at most 16 flushes, carried twice.
  const carry = Math.ceil((2 * MOST_WORDS * STEP_BOUND) / 2 ** (2 * DIGIT_BITS)) + 16;
  if (2 ** (DIGIT_BITS - 1) + carry > DIGIT_BOUND) throw new Error('a digit can pass its bound');
}

const VECTORS = Array.from({ length: TILE / 4 }, (_, v) => v);
const each = (line: (v: number) => string): string => VECTORS.map(line).join('\n');
const dot = (a: string, b: string): string => `i32x4.dot_i16x8_s(${a}, ${b})`;

/**
 * Adds one word of rows. `row` and `column` point at the second of the two steps in a turn of the loop. More steps, even
 * with branches between them, make Node 20 spill the accumulators.
 */
const step = (r: number): string => `{
  const even = v128.load32_splat(row, ${6 - 4 * r}), odd = v128.load32_splat(row, ${4 - 4 * r});
  ${each(
    (v) => `const b${v} = v128.load(column, ${4 - 4 * r + 16 * v});
    e${v} = i32x4.add(e${v}, ${dot('even', `b${v}`)});
    o${v} = i32x4.add(o${v}, ${dot('odd', `b${v}`)});`,
  )}
}`;

/** Splits the accumulators at the radix, into the planes of even digits, odd digits and carries to the next word. */
const flush = (merge: (plane: string, value: string) => string): string =>
  each((v) =>
    [
      `v128.and(e${v}, mask)`,
      `i32x4.add(v128.and(o${v}, mask), i32x4.shr_s(e${v}, ${DIGIT_BITS}))`,
      `i32x4.shr_s(o${v}, ${DIGIT_BITS})`,
    ]
      .map((value, plane) => [value, `${plane} * PLANE + ${16 * v}`])
      .map(([value, offset]) => `v128.store(at, ${merge(`v128.load(at, ${offset})`, value)}, ${offset});`)
      .join('\n'),
  );

/** Sums rows p to `end` into the tile at word t, flushing before a lane can overflow. */
const tile = (steps: number): string => `
  const at = sums + 4 * t;
  let row = rows - 4 * p - 6, column = columns + 4 * (t - p) - 4;
  do {
    const count = min(end - p, ${steps});
    const stop = row - 4 * count;
    p += count;
    for (; row != stop; row -= 8, column -= 8) {
      ${step(0)}${step(1)}
    }
    if (fresh) { ${flush((_, value) => value)} } else { ${flush((old, value) => `i32x4.add(${old}, ${value})`)} }
    fresh = false;
    ${each((v) => `e${v} = o${v} = i32x4.splat(0);`)}
  } while (p < end);`;

/**
 * Where rows and columns of a square meet, a product of two digits counts twice above the diagonal, once on it and not
 * at all below it. Returns the code for those rows of a tile, and the table of weights that it reads.
 */
function diagonal(): { code: string; weights: number[] } {
  const weights: number[] = [];
  const lines: string[] = [];
  const weight = (distance: number): number => Math.sign(distance) + 1;
  for (let r = 0; r <= TILE / 2; r++) {
    for (const v of VECTORS) {
      for (const [sum, rowOffset, shift] of [
        ['e', 2 * TILE + 2, 1],
        ['o', 2 * TILE, 0],
      ] as const) {
        const lanes = [0, 1, 2, 3].map((lane) => 4 * v + lane - 2 * r).flatMap((d) => [weight(d), weight(d + shift)]);
        if (lanes.every((lane) => lane === 0)) continue;
        const b = `v128.load(across, ${2 * TILE - 4 * r + 16 * v})`;
        const weighted = `i16x8.mul(${b}, v128.load(WEIGHTS, ${2 * weights.length}))`;
        weights.push(...lanes);
        lines.push(
          `${sum}${v} = i32x4.add(${sum}${v}, ${dot(`v128.load32_splat(down, ${rowOffset - 4 * r})`, weighted)});`,
        );
      }
    }
  }
  return { code: lines.join('\n'), weights };
}

export function columns(checked: boolean): string {
  assertBounds();
  const { code, weights } = diagonal();
  const accumulators = each((v) => `let e${v} = i32x4.splat(0), o${v} = e${v};`);
  return `
export const CHECKED = ${checked};
export const DIGIT_BITS = ${DIGIT_BITS};
export const DIGIT_BOUND = ${DIGIT_BOUND};
export const TILE = ${TILE};
export const PLANE = ${4 * (2 * MOST_WORDS + 2 * TILE)};
const WEIGHTS = memory.data<i16>([${weights}], 16);

/** Words from to to of rows × columns, added to sums or written over them. */
export function productColumns(sums: usize, rows: usize, columns: usize, words: i32, from: i32, to: i32, overwrite: bool): void {
  const mask = i32x4.splat(${2 ** DIGIT_BITS - 1});
  for (let t = from; t < to; t += ${TILE}) {
    ${accumulators}
    let p = max(0, t + 1 - words) & ~3, fresh = overwrite;
    const end = min(words, t + ${TILE});
    ${tile(stepsThatFit(1, 0))}
  }
}

/** All columns of a square. rows holds the digits doubled, and single as they are. */
export function squareColumns(sums: usize, single: usize, rows: usize, columns: usize, words: i32): void {
  const mask = i32x4.splat(${2 ** DIGIT_BITS - 1});
  for (let t = 0; t < 2 * words; t += ${TILE}) {
    ${accumulators}
    let p = max(0, t - words), fresh = true;
    const end = t >> 1;
    const down = single - 4 * end - ${2 * TILE + 2}, across = columns + 4 * end - ${2 * TILE};
    ${code}
    ${tile(stepsThatFit(2, DIAGONAL_STEPS))}
  }
}
`;
}
