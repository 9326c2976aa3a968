export const memoryProcedures = {};
