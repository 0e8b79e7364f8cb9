// A compiler transform that moves each loop's test to its end. V8 lifts constants and other invariants out of a loop
// only from code that runs before every exit, so with the test at the top it builds them again in each round.
import { Node, NodeKind } from 'assemblyscript';

const CHILDREN = ['statements', 'members', 'body', 'ifTrue', 'ifFalse'];

/** `for (start; test; step) body` becomes `{ start; if (test) do body while (step, test) }`. */
function rotated({ initializer, condition, incrementor, body, range }) {
  const again = incrementor ? Node.createCommaExpression([incrementor, condition], range) : condition;
  const loop = Node.createIfStatement(condition, Node.createDoStatement(body, again, range), null, range);
  return Node.createBlockStatement(initializer ? [initializer, loop] : [loop], range);
}

function visit(node) {
  for (const key of CHILDREN) {
    if (node[key]) node[key] = Array.isArray(node[key]) ? node[key].map(visit) : visit(node[key]);
  }
  return (node.kind === NodeKind.For || node.kind === NodeKind.While) && node.condition ? rotated(node) : node;
}

export const rotateLoops = {
  afterParse: ({ sources }) => sources.filter(({ isLibrary }) => !isLibrary).forEach(visit),
};
