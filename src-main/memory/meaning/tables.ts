export const meaningTables = ``;
