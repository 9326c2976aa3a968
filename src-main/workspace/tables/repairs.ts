export const repairTables = ``;
