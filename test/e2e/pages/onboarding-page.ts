export class OnboardingPage {
  constructor(page) {
    this.page = page;
    this.identityCard = page.getByRole('region', { name: 'Identity card' });
    this.files = page.getByRole('list', { name: 'Its files' });
    this.chooseMyself = page.getByRole('button', { name: 'Choose one myself' });
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Always through the OpenAI-compatible option, so that no test can reach a real provider. */
  async connect({ baseUrl, apiKey }) {
    await this.page.getByRole('radio', { name: 'OpenAI-compatible' }).check();
    await this.field('Address').fill(baseUrl);
    await this.field('API key').fill(apiKey);
    if (await this.chooseMyself.isVisible()) await this.chooseMyself.click();
    await this.field('Model').fill('mock-model');
    await this.page.getByRole('button', { name: 'Connect', exact: true }).click();
  }
}
