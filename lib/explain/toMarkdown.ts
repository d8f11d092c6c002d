import type { Report, ReportTable } from './report';

/** Names stay text: no markup, HTML, table cell, mention, autolink or new line can come out of them. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')
    .replace(/[\\`*[\]<>|~&#@$!]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/)|(?<=www)\./giu, '\\$&');
}

/** At the start of a line, a dash or a number would open a list. */
function paragraph(text: string): string {
  return escapeMarkdown(text)
    .trimStart()
    .replace(/^[-+=]|(?<=^\d+)[.)]/, '\\$&');
}

function table({ columns, rows }: ReportTable): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [
    line(columns.map(({ title }) => escapeMarkdown(title))),
    line(columns.map(({ numeric }) => (numeric ? '--:' : '---'))),
    ...rows.map((row) => line(row.map(escapeMarkdown))),
  ].join('\n');
}

export function toMarkdown(report: Report, link?: string): string {
  const blocks = [
    `### ${escapeMarkdown(report.title)}`,
    paragraph(report.facts.join(' · ')),
    `**${escapeMarkdown(report.verdict).trim()}**`,
    ...report.warnings.map((warning) => `> Warning: ${escapeMarkdown(warning)}`),
    ...(report.whyNot === null ? [] : [paragraph(report.whyNot)]),
    ...report.fixes.map(paragraph),
    ...report.tables.map(table),
    ...report.notes.map(paragraph),
    ...(link === undefined ? [] : [`[Open in whyhere](<${link}>)`]),
  ];
  return `${blocks.join('\n\n')}\n`;
}
