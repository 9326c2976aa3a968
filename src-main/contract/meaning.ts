export const meaningProcedures = {};
