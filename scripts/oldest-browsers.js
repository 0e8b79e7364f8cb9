// The linter's rules that hold a page's code to the oldest browsers in the README. For the language's own library,
// `lib` in tsconfig.json does the same.
import { createRequire } from 'node:module';
import compat from 'eslint-plugin-compat';

const OLDEST = { chrome: 111, firefox: 121, safari: 16.4 };

const { api } = createRequire(import.meta.url)('@mdn/browser-compat-data');

/** Partial support counts. One that needs a flag does not. */
function isTooNew({ support }) {
  const hasIt = ([browser, oldest]) =>
    [support[browser]].flat().some(({ version_added: added, flags }) => !flags && parseFloat(added) <= oldest);
  return !Object.entries(OLDEST).every(hasIt);
}

/** The plugin overlooks static members, such as `URL.canParse`. */
const newStatics = Object.entries(api).flatMap(([object, members]) =>
  Object.keys(members)
    .filter((key) => key.endsWith('_static') && isTooNew(members[key].__compat))
    .map((key) => key.replace('_static', ''))
    .map((property) => ({
      selector: `MemberExpression[object.name=${object}][property.name=${property}]`,
      message: `${object}.${property} is newer than the oldest supported browsers.`,
    })),
);

export default {
  plugins: { compat },
  // By default, the plugin takes any use within an `if` for a test of the feature.
  settings: { targets: Object.entries(OLDEST).map((pair) => pair.join(' ')), ignoreConditionalChecks: true },
  rules: { 'compat/compat': 'error', 'no-restricted-syntax': ['error', ...newStatics] },
};
