import { dispatch } from "./cli/dispatch";

process.exit(await dispatch(process.argv.slice(2)));
