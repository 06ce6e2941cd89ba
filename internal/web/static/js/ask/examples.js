// Things to try on the Ask page.

/** @type {{title: string, state: string, questions: Api.Field[]}[]} */
export const EXAMPLES = [
  {
    title: "Support ticket",
    state:
      "You charged my card twice for the March invoice, and nobody has answered my last two emails. I want that money back today.",
    questions: [
      {
        type: "choice",
        text: "Which team should take this?",
        list: "billing=payments, technical=bugs, shipping=parcels",
      },
      { type: "noul", text: "Is the customer asking for a refund?", list: "" },
      { type: "score", text: "How angry is the customer?", list: "calm | annoyed | furious" },
    ],
  },
  {
    title: "Restaurant review",
    state:
      "We waited fifty minutes for a table that we had booked, but the lamb was the best that I have eaten in years.",
    questions: [
      { type: "", text: "Did they like the food?", list: "" },
      { type: "", text: "Is this about a restaurant or a hotel?", list: "" },
    ],
  },
  {
    title: "Log line",
    state: "ERROR pool: could not get a connection to postgres within 30 s (100 of 100 in use)",
    questions: [{ type: "", text: "What is this about? the database, the disk, a login or the browser", list: "" }],
  },
];
