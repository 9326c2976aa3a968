export const searchTables = ``;
