// A decision table as Markdown, and as a Mermaid flowchart.
import { valuesText } from '../decision/explore/conditions.js';
import { subjectTitle } from './evaluation.js';
import { code, fenced, folded, item, literal, oneLine, paragraphs, table } from './markdown-text.js';
import {
  branchesOf,
  examplesYaml,
  exampleText,
  notesOf,
  outcomesText,
  type Branches,
  type TitledTable,
} from './table.js';

export function tableMarkdown(decision: TitledTable): string {
  const rows = decision.rows.map((row, index) => [
    String(index + 1),
    row.when.map((each) => `${code(each.input)} is ${literal(valuesText(each))}`).join('<br>') || 'always',
    code(outcomesText(row)),
    code(exampleText(row)),
  ]);
  return paragraphs(
    `### ${code(subjectTitle(decision))}`,
    table(['#', 'When', 'Outcome', 'Example'], rows),
    notesOf(decision)
      .map((note) => item('-', literal(note)))
      .join('\n'),
    folded('The examples in full', fenced(examplesYaml([decision]), 'yaml')),
  );
}

/** One flowchart, with a box around each decision. */
export function tableMermaid(decisions: readonly TitledTable[]): string {
  const lines = ['flowchart LR'];
  let nodes = 0;
  const draw = (node: Branches): string => {
    const id = `n${(nodes += 1)}`;
    if ('row' in node) {
      lines.push(`    ${id}(["${label(outcomesText(node.row))}<br>e.g. ${label(exampleText(node.row))}"])`);
    } else {
      lines.push(`    ${id}["${label(node.input)}"]`);
      for (const branch of node.branches) lines.push(`    ${id} -->|"${label(branch.label)}"| ${draw(branch.below)}`);
    }
    return id;
  };
  decisions.forEach((decision, index) => {
    const [[first, ...others], notes] = [decision.rows, notesOf(decision)];
    lines.push(`  subgraph d${index + 1}["${label(subjectTitle(decision))}"]`, '    direction LR');
    if (first) draw(branchesOf([first, ...others]));
    if (notes.length > 0) lines.push(`    notes${index + 1}>"${notes.map(label).join('<br>')}"]`);
    lines.push('  end');
  });
  return lines.join('\n');
}

/** Mermaid reads HTML, Markdown, icons and its own entities inside quotes, so all but plain characters are entities. */
function label(words: string): string {
  return oneLine(words).replace(
    /[^\p{L}\p{N} ,./=:-]|(?<=\bfa\w?):|:(?=\/\/)/gu,
    (each) => `#${each.codePointAt(0) ?? 0};`,
  );
}
