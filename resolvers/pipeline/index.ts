import { OperatorActionsResolver } from './operator-actions-resolver.js';
import { PipelineMutations } from './pipeline-mutations.js';
import { PipelineResolver } from './pipeline-resolver.js';
import { TokenResolver } from './token-resolver.js';

export const pipelineResolvers = [PipelineResolver, PipelineMutations, OperatorActionsResolver, TokenResolver];
