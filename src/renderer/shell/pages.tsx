import { Columns2, FlaskConical, Lightbulb, type LucideIcon, Table2, Target, Workflow } from 'lucide-react'
import type { ComponentType } from 'react'
import type { Page } from '#shared/present/workspace.ts'
import { AnswersPage } from '../answers/AnswersPage.tsx'
import { LabPage } from '../lab/LabPage.tsx'
import { ComparePage } from '../compare/ComparePage.tsx'
import { DataPage } from '../data/DataPage.tsx'
import { KnowledgePage } from '../knowledge/KnowledgePage.tsx'
import { ModelsPage } from '../models/ModelsPage.tsx'

interface PageEntry {
  label: string
  icon: LucideIcon
  Content: ComponentType
  worksWithoutData?: boolean
}

export const PAGES: Record<Page, PageEntry> = {
  data: { label: 'Data', icon: Table2, Content: DataPage },
  knowledge: { label: 'Knowledge', icon: Lightbulb, Content: KnowledgePage },
  answers: { label: 'Answers', icon: Target, Content: AnswersPage },
  models: { label: 'Models', icon: Workflow, Content: ModelsPage },
  compare: { label: 'Compare', icon: Columns2, Content: ComparePage },
  lab: { label: 'Lab', icon: FlaskConical, Content: LabPage, worksWithoutData: true },
}
