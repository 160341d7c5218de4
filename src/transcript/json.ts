// TEMPORARY: import from ../input/json.ts instead.
export {
  type Fields,
  fieldsOf,
  isRecord as isFields,
  itemsOf,
  numberOf,
  parseJson,
  stringOf,
  textOf,
} from "../input/json.ts";
