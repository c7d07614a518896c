import type { RunnerPlugin } from "../plugin";
import { PageView } from "./PageView";

export default { views: { questionnaire: PageView }, tutorial: [] } satisfies RunnerPlugin;
