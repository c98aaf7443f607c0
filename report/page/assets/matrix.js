// What the heat map shows of a matrix from report/page/worlds.c: a square window, summed in cells.

const MOST_CELLS_ACROSS = 128;
const ZOOM_FACTOR = 4;
const FEWEST_CELLS_ACROSS = 16;

// "0-3,8,16-62:2" as [first, last, stride].
function rankRuns(list) {
  return list.split(",").map((run) => {
    const [first, last = first, stride = 1] = run.split(/[-:]/).map(Number);
    return [first, last, stride];
  });
}

// Returns a function from a rank to the name of its node, if that is known.
function nodeFinder(world) {
  const nodes = world.nodes.map(([name, list]) => ({ name, runs: rankRuns(list) }));
  return (rank) => nodes.find(({ runs }) => runs.some(([first, last, stride]) =>
    first <= rank && rank <= last && (rank - first) % stride === 0))?.name;
}

// A window counts in the matrix's blocks. Its cells are group blocks wide.
function windowAround(matrix, from, to, blocks) {
  const side = Math.ceil(matrix.size / matrix.block);
  const group = 2 ** Math.max(0, Math.ceil(Math.log2(blocks / MOST_CELLS_ACROSS)));
  const across = Math.ceil(Math.min(blocks, side) / group);
  const start = (middle) =>
    Math.max(0, Math.min(Math.round(middle / group - across / 2), Math.ceil(side / group) - across));
  return { matrix, group, across, top: start(from), left: start(to), unit: group * matrix.block };
}

const wholeWindow = (matrix) => windowAround(matrix, 0, 0, Math.ceil(matrix.size / matrix.block));
const canZoom = (view) => view.across * view.group > 2 * FEWEST_CELLS_ACROSS;

function zoomedWindow(view, row, column) {
  const blocks = Math.max(FEWEST_CELLS_ACROSS, Math.ceil(view.across * view.group / ZOOM_FACTOR));
  const middle = (cell) => (cell + 0.5) * view.group;
  return windowAround(view.matrix, middle(view.top + row), middle(view.left + column), blocks);
}

// For each block, the bytes of its heaviest pair, if those are known.
const pairBytesOf = (matrix) => (matrix.block === 1 ? matrix.bytes : matrix.pair_bytes);

// The same window with a cell for each of the matrix's blocks.
const ungrouped = ({ matrix, group, across, top, left }) =>
  ({ matrix, group: 1, across: across * group, top: top * group, left: left * group, unit: matrix.block });

// The window's cells with traffic, by row * across + column.
function cellsIn({ matrix, group, across, top, left }) {
  const side = Math.ceil(matrix.size / matrix.block);
  const pairBytes = pairBytesOf(matrix);
  const cells = new Map();
  let position = 0;
  matrix.gaps.forEach((gap, index) => {
    position += gap;
    const row = Math.floor(position / side / group) - top;
    const column = Math.floor(position % side / group) - left;
    if (row < 0 || row >= across || column < 0 || column >= across) return;
    const cell = cells.get(row * across + column) ?? { row, column, bytes: 0, messages: 0, pair: 0 };
    cell.bytes = sum([cell.bytes, matrix.bytes[index]]);
    cell.messages = sum([cell.messages, matrix.messages[index]]);
    cell.pair = pairBytes?.[index] == null || cell.pair == null ? null : Math.max(cell.pair, pairBytes[index]);
    cell.mean = quotient(cell.bytes, cell.messages);
    cells.set(row * across + column, cell);
  });
  return cells;
}

// The first and last rank or node of the nth row or column of the whole matrix.
function cellBounds(view, nth) {
  return [nth * view.unit, Math.min((nth + 1) * view.unit, view.matrix.size) - 1];
}
