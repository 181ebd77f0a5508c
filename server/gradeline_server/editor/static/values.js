// Options' values: comparing them, putting them in words, and fitting them to shapes.

const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

export function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.some(isTable) ? `${value.length}` : value.map(shown).join(", ") || "none";
  return isTable(value) ? Object.keys(value).join(", ") || "none" : String(value);
}

export const outline = (table) => Object.entries(table).map(([key, value]) => `${key.replace(/_/g, " ")}: ${shown(value)}`).join(" · ");

export function fits(shape, value) {
  switch (shape.kind) {
    case "text": return typeof value === "string";
    case "number": return typeof value === "number";
    case "boolean": return typeof value === "boolean";
    case "choice": return shape.choices.some((choice) => same(choice, value));
    case "list": return Array.isArray(value);
    case "map": return isTable(value);
    case "table": return isTable(value);
    default: return true;
  }
}
