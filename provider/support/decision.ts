/** One line of a decision with many exits. Its name says why, and goes to the debug log. */
export interface DecisionRule<Case, Verdict> {
  name: string;
  when(subject: Case): boolean | undefined;
  verdict: Verdict;
}

export interface Decision<Case, Verdict> {
  rules: readonly DecisionRule<Case, Verdict>[];
  otherwise: Omit<DecisionRule<Case, Verdict>, 'when'>;
}

/** The first rule that fits. */
export const decide = <Case, Verdict>({rules, otherwise}: Decision<Case, Verdict>, subject: Case) =>
  rules.find(({when}) => when(subject)) ?? otherwise;
