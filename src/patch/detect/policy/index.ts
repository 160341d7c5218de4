import type { Detector } from "../detector.ts";

export const POLICY_DETECTORS: Detector[] = [];
