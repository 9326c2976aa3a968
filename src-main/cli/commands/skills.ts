import { counted } from '../../contract/counts.ts';
import type { Skill } from '../../contract/skills.ts';
import { clipped } from '../../platform/text.ts';
import { agentCommand, type Cli } from '../cli.ts';
import { report, table } from '../output.ts';

function describeSkills({ skills }: { skills: Skill[] }): string {
  const detail = ({ status, description, reason }: Skill) =>
    status !== 'ready' ? reason : clipped(description, 80);
  return (
    table(skills.map((skill) => [skill.name, skill.status, skill.source, detail(skill)])) || 'No skills.'
  );
}

export function addSkillCommands({ program, call }: Cli): void {
  const skills = program.command('skills').description('routines that the agent can follow');
  agentCommand(skills, 'list', 'list them, and say why any cannot be used').action(async (options) =>
    report(options, await call('skills.list', { agentId: options.agent }), describeSkills),
  );
  agentCommand(skills, 'show', 'print what one tells the agent')
    .argument('<name>')
    .action(async (name, options) =>
      report(options, await call('skills.read', { agentId: options.agent, name }), ({ text }) =>
        text.trimEnd(),
      ),
    );
  agentCommand(skills, 'add', 'copy skills into the workspace')
    .argument('<source>', 'a folder or a git address')
    .option('--only <name>', 'just this one, of several')
    .action(async (source, { agent: agentId, only, json }) =>
      report({ json }, await call('skills.add', { agentId, source, only }), describeSkills),
    );
  agentCommand(skills, 'remove', "delete one of the workspace's; it can be undone")
    .argument('<name>')
    .action(async (name, options) =>
      report(
        options,
        await call('skills.remove', { agentId: options.agent, name }),
        ({ removed }) => `Deleted ${counted(removed.length, 'file')}.`,
      ),
    );
}
