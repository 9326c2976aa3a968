import type { Area, CheckedInput, Output, ProcedureName, ProceduresOf } from '../contract/procedures.ts';
import type { Host } from './host.ts';

export type Handlers<Of extends Area> = {
  [Name in keyof ProceduresOf<Of> & ProcedureName]: (
    input: CheckedInput<Name>,
    host: Host,
  ) => Output<Name> | Promise<Output<Name>>;
};
