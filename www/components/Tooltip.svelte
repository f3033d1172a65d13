<!-- A tooltip at pixel (`x`, `y`) of its parent. It opens toward the parent's center. -->
<script lang="ts">
  interface Props {
    x: number;
    y: number;
    parentWidth: number;
    title: string;
    detail: string;
  }

  const { x, y, parentWidth, title, detail }: Props = $props();
</script>

<div role="tooltip" class={{ left: x > parentWidth / 2 }} style:left="{x}px" style:top="{y}px">
  <strong>{title}</strong>
  <span>{detail}</span>
</div>

<style>
  div {
    position: absolute;
    z-index: 2;
    display: grid;
    width: max-content;
    max-width: 240px;
    padding: 5px 9px;
    border-radius: 6px;
    background: #1c2733f0;
    color: #ffffff;
    font-size: 12px;
    overflow-wrap: anywhere;
    pointer-events: none;
    translate: 12px -50%;
  }

  .left {
    translate: calc(-100% - 12px) -50%;
  }

  span {
    color: #c9d3dd;
  }
</style>
