import { getChoices } from "../stores/page-fields";
import type { Field, FieldValues, Report } from "../worker/types";

/**
 * Returns `field` with the labels that depend on the model in `report`: `latent` is labelled
 * "Blocks" for the block model, and the `auto` prior names the prior that it resolves to.
 */
export function resolveFieldLabels(
  field: Field,
  report: Report | undefined,
  values: FieldValues,
): Field {
  if (field.name === "latent" && report?.model.name === "blocks") {
    return { ...field, label: "Blocks" };
  }
  if (!report || field.name !== "prior" || values.prior !== "auto") return field;
  const choices = getChoices(field).map((choice) =>
    choice.name === "auto"
      ? { ...choice, label: `${report.prior.label} (model's)`, help: report.prior.help }
      : choice,
  );
  return { ...field, accepts: { kind: "choice", choices } };
}
