export const migrateProcedures = {};
