/** Shares the last answer among the components that ask. */
export function lastAnswer<Inputs extends unknown[], Answer>(compute: (...inputs: Inputs) => Answer) {
  let last: { inputs: Inputs; answer: Answer } | undefined;
  return (...inputs: Inputs): Answer => {
    if (!last?.inputs.every((input, index) => input === inputs[index])) last = { inputs, answer: compute(...inputs) };
    return last.answer;
  };
}
