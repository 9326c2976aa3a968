<script lang="ts"></script>

<span role="img" aria-label="Unsaved"></span>

<style>
  span {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--accent-text);
  }
</style>
