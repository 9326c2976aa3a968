import { newFact, withFacts } from '../../src-main/memory/facts/format.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('facts are confirmed, corrected and forgotten, and logs are found by day', async ({ apus }) => {
  const window = await apus.launchReady();
  const { main, dialog } = window;
  await window.go('Memory');
  await expect(main).toContainText('No facts yet');
  const porto = newFact('Lives in Porto');
  const heard = { origin: 'stated', confidence: 0.9, lastSeen: new Date().toISOString().slice(0, 10) };
  const facts = [
    porto,
    newFact('Takes piano lessons', { ...heard, timesSeen: 3 }),
    newFact('Lives in Lisbon', { ...heard, state: 'needs_review', replaces: porto.id }),
    newFact('Likes jazz', { ...heard, origin: 'inferred', confidence: 0.5, state: 'candidate' }),
    newFact('Owns a boat', { ...heard, state: 'rejected' }),
  ];
  const save = (name, content) => apus.call('agents.files.set', { name, content });
  await save(
    'memory/2026-03-04.md',
    '# 2026-03-04\n\n- 09:00 Takes piano lessons now\n- 10:00 Bought bread\n',
  );
  await save('memory/2026-03-17.md', '# 2026-03-17\n\n- 18:30 The piano is out of tune for lessons\n');
  await save('memory/FACTS.md', withFacts(undefined, facts));
  const press = (fact, name) =>
    main.getByRole('listitem', { name: fact }).getByRole('button', { name }).click();
  const known = main.getByRole('list', { name: 'What your agent knows' });
  await expect(main).toContainText('Instead of “Lives in Porto”');

  await press('Lives in Lisbon', 'Confirm');
  await expect(known).not.toContainText('Porto');
  await press('Likes jazz', 'Correct');
  await dialog.getByLabel('What is true').fill('Likes fado');
  await window.button('Save').click();
  await expect(known).toContainText('Likes fado');

  await press('Takes piano lessons', 'Forget');
  await expect(dialog.getByRole('checkbox', { checked: true })).toHaveCount(2);
  await dialog.getByRole('button', { name: 'Forget' }).click();
  await expect(dialog).toContainText('Removed 2 lines');
  await checkLooks(window.page, 'forgotten');
  await window.button('Done').click();
  await expect(main).not.toContainText('piano');

  await main.getByText('Daily notes').click();
  await expect(main).toContainText('out of tune');
  await main.getByRole('button', { name: /March 4,|\b4 March/ }).click();
  await expect(main.getByRole('article')).toContainText('Bought bread');
  await expect(main).not.toContainText('piano');
  await main.getByRole('radiogroup').getByText('Search').click();
  await expect(main.getByRole('searchbox')).toBeVisible();
});
