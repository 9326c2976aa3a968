export const jobProcedures = {};
