import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import type { KnowledgeFacts } from '#shared/tasks/knowledge.ts'

/** What each view of the knowledge is given. */
export interface ViewProps {
  knowledge: Knowledge
  facts: KnowledgeFacts
}
