/** Outlives the screen, since a search result leads away from it and the next one is wanted too. */
export const place = $state({ view: 'facts' as 'facts' | 'logs' | 'search', typed: '' });
