// The database that all agents share.
import { openDatabase, type Database } from '../platform/sqlite.ts';
import { salvageRules } from './salvage-rules.ts';
import { approvalTables } from './tables/approvals.ts';
import { backgroundTables } from './tables/background.ts';
import { channelTables } from './tables/channels.ts';
import { importTables } from './tables/imports.ts';
import { jobTables } from './tables/jobs.ts';
import { leakTables } from './tables/leaks.ts';
import { ledgerTables } from './tables/ledger.ts';
import { remoteTables } from './tables/remote.ts';
import { repairTables } from './tables/repairs.ts';
import { workspaceTables } from './tables/workspaces.ts';

const migrations = [
  [
    workspaceTables,
    ledgerTables,
    leakTables,
    remoteTables,
    approvalTables,
    jobTables,
    backgroundTables,
    channelTables,
    repairTables,
    importTables,
  ].join(''),
];

export const openStateDatabase = (file: string): Database => openDatabase(file, migrations, salvageRules);
