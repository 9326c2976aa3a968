export const spendProcedures = {};
