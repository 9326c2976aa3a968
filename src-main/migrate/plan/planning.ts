// What the parts of the planner share.
import type { Detector } from '../../backup/leaks/detector.ts';
import type { Agent } from '../../config/agents.ts';
import type { Config } from '../../config/schema.ts';
import type { ImportedAgent, ImportReport } from '../../contract/migrate.ts';
import type { Site, Step } from '../../doctor/plan/step.ts';
import type { Database } from '../../platform/sqlite.ts';
import type { ImportRecord } from '../records.ts';
import type { Source, SourceAgent } from '../source.ts';

/** A host is one. */
export interface ImportSite extends Site {
  config(): Config;
  agents(): Agent[];
  stateDatabase(): Database;
}

export interface Planning {
  site: ImportSite;
  source: Source;
  record: ImportRecord;
  detector: Detector;
  /** Steps add to it too, with what only shows as they are taken. */
  report: ImportReport;
  skip(what: string, reason: string): void;
}

/** Where one of the source's agents goes. */
export interface Target {
  from: SourceAgent;
  id: string;
  folder: string;
  /** `new`: it is added. `blank`: it takes the place of an agent that has only templates. `lived-in`: it joins one. */
  kind: 'new' | 'blank' | 'lived-in';
  /** Its part of the report. */
  summary: ImportedAgent;
}

/** The report tells what an import does, so its own steps show no diff. */
export const step = (apply: Step['apply']): Step => ({ preview: () => [], apply });

export const CHANGED_IN_BOTH = 'It was changed both there and here, so yours is kept.';
export const REMOVED_HERE = 'You removed it here, so it does not come back.';
