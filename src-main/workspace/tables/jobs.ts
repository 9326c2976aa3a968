export const jobTables = ``;
