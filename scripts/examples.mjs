/** The ```js blocks of a Markdown text, each with the line that it starts on. */
export function examplesIn(markdown) {
  return [...markdown.matchAll(/^ *```(?:js|javascript)\s*\n(.*?)^ *```/gms)].map((match) => ({
    line: markdown.slice(0, match.index).split('\n').length,
    source: match[1],
  }));
}

/** What an example says that it prints: the comment after each `console.log` that is not indented. */
export const promisedBy = (source) =>
  [...source.matchAll(/^console\.log\(.*\); \/\/ (.*)$/gm)].map((match) => match[1]);
