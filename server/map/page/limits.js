// The numbers of a request that the page lets one change, by their names in JSON.

/** @type {{ part: "mobility" | "search", key: string, label: string, unset?: string }[]} */
export const LIMITS = [
  { part: "mobility", key: "topSpeedKmh", label: "Top speed, km/h" },
  { part: "mobility", key: "maxGradePercent", label: "Steepest grade, %" },
  { part: "mobility", key: "maxSideSlopePercent", label: "Side slope, %" },
  { part: "mobility", key: "turningRadiusM", label: "Turning radius, m" },
  { part: "mobility", key: "clearanceM", label: "Clearance, m" },
  { part: "mobility", key: "fordingDepthM", label: "Fording depth, m" },
  { part: "mobility", key: "crossCountryPenalty", label: "Cross-country penalty" },
  { part: "search", key: "nodeSpacingM", label: "Node spacing, m", unset: "automatic" },
  { part: "search", key: "segmentNodeSpacingM", label: "Road node spacing, m", unset: "automatic" },
  { part: "search", key: "areaWidthM", label: "Search width, m", unset: "as needed" },
  { part: "search", key: "snapRadiusM", label: "Snap radius, m", unset: "default" },
];
