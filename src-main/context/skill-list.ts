// The list of skills in the prompt. It gives up detail before it gives up skills, and stays within its budget.
import { sep } from 'node:path';
import { clipped } from '../platform/text.ts';
import { shareOut } from './budget.ts';

export interface ListedSkill {
  name: string;
  description: string;
  file: string;
  root: string;
}

const HEADING = 'Skills. When one fits the task, read its file first. In it, {baseDir} means its folder.';
// A description cut shorter than this says nothing.
const MIN_DESCRIPTION_CHARS = 30;

const fullLine = ({ name, file, description }: ListedSkill) => `- ${name} (${file}): ${description}`;

export const fullListChars = (skills: readonly ListedSkill[]) =>
  skills.reduce(
    (sum, skill) => sum + skill.name.length + skill.file.length + skill.description.length + 8,
    HEADING.length,
  );

/** Each skill's entry with its root said once, and no description. */
function shortLines(skills: readonly ListedSkill[]): string[] {
  return skills.map(({ name, file, root }, at) => {
    const relative = file.slice(root.length + 1);
    const heading = root === skills[at - 1]?.root ? '' : `In ${root}, as <name>${sep}SKILL.md:\n`;
    return `${heading}- ${name}${relative === `${name}${sep}SKILL.md` ? '' : ` (${relative})`}`;
  });
}

/** `loss` says what had to go, if anything did. */
export function listSkills(skills: readonly ListedSkill[], budget: number): { text: string; loss?: string } {
  if (fullListChars(skills) <= budget) return { text: [HEADING, ...skills.map(fullLine)].join('\n') };

  const lines = shortLines(skills);
  const room = lines.reduce((left, line) => left - line.length - 3, budget - HEADING.length);
  if (room >= skills.length * MIN_DESCRIPTION_CHARS) {
    const lengths = skills.map(({ description }) => description.length);
    const shares = shareOut(lengths, room);
    const described = skills.map(
      ({ description }, at) => `${lines[at]}: ${clipped(description, shares[at] ?? 0)}`,
    );
    const isWhole = shares.every((share, at) => share === lengths[at]);
    return {
      text: [HEADING, ...described].join('\n'),
      loss: isWhole ? undefined : 'Their descriptions are shortened to fit.',
    };
  }

  const rest = (count: number) => {
    const roots = [...new Set(skills.slice(skills.length - count).map(({ root }) => root))];
    return `[${count} more skills are not listed. To find one, grep in ${roots.join(' and ')}]`;
  };
  let left = budget - HEADING.length - rest(skills.length).length - 1;
  const kept = lines.filter((line) => (left -= line.length + 1) >= 0);
  const missing = skills.length - kept.length;
  const text = [HEADING, ...kept, ...(missing > 0 ? [rest(missing)] : [])].join('\n');
  const loss = `There is room only for ${missing > 0 ? `the names of ${kept.length}; the agent is told where to find the rest` : 'their names'}.`;
  return { text: text.length <= budget ? text : '', loss };
}
