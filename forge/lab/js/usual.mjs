// Learns what the pages of a sound list have around their records.
import { silentAlarms } from "../../../templates/skill/scripts/lib/core/alarms.mjs";
import { idleFigures } from "../../../templates/skill/scripts/lib/core/figures.mjs";
import { hasShortPage } from "../../../templates/skill/scripts/lib/core/seams.mjs";

/** @type {Record<string, (sizes: number[]) => boolean>} The alarms that only a whole walk can raise, by its pages' rows. */
const alarmsOfWalks = {
  short: (sizes) => hasShortPage(sizes.filter(Boolean), { size: Math.max(...sizes), longest: Infinity }),
  deadend: (sizes) => sizes.some(Boolean) && sizes.at(-1) === 0,
};

/** @param {{response: import("../../../templates/skill/scripts/lib/types.mjs").Response, rows: number}[][]} walks */
export function usualIn(walks) {
  const ends = walks.flatMap((walk) => {
    const filled = walk.filter(({ rows }) => rows > 0);
    const count = filled.reduce((sum, { rows }) => sum + rows, 0);
    return filled.slice(-1).map((last) => ({ ...last, count, pages: filled.length }));
  });
  const pages = walks.flatMap((walk) =>
    walk.map((page, index) => ({ ...page, previous: walk[index - 1] && { ...walk[index - 1], pages: index } })),
  );
  const sizes = walks.map((walk) => walk.map(({ rows }) => rows));
  const silent = Object.keys(alarmsOfWalks).filter((name) => !sizes.some(alarmsOfWalks[name]));
  return { watches: [...silentAlarms(pages), "figure", ...silent], idle: idleFigures(ends) };
}
