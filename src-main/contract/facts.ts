export const factProcedures = {};
