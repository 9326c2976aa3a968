export const backgroundProcedures = {};
