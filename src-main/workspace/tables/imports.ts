export const importTables = ``;
