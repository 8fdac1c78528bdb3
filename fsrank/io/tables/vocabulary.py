"""What the names in a table say about their rows and columns.

A pattern matches a whole name after `name_key`, so `Sample ID`, `sample_id` and `#SampleID` agree.
"""

import re
import unicodedata

_ID = "(ids?|no|nr|num|number|names?|code|identifier)"

# With either decimal mark, and perhaps the other one between thousands.
NUMBER = re.compile(
    r"[-+\u2212]?(\d+([.,]\d*)?|[.,]\d+|\d{1,3}((,\d{3}){1,6}(\.\d*)?|(\.\d{3}){1,6}(,\d*)?))"
    r"([eE][-+]?\d+)?"
)
# This matches a whole cell in lower case, as TCGA, GEO and the SRA write that there is no value.
PLACEHOLDER = re.compile(
    r"|na|n/a|n\.a\.?|nan|null|\?+|#n/a|<na>|'?---?|\.|#(ref!|value!|name\?|div/0!)"
    r"|[\[(<]?(not[ _]?(available|applicable|reported|evaluated|collected|provided|specified|known"
    r"|recorded|determined|assessed|done|tested|performed|given|stated|allowed to collect)"
    r"|unknown|unk|unspecified|unavailable|unlabell?ed|missing(: .*| data| value)?|no[ _]data"
    r"|restricted access)[\])>]?|\[(discrepancy|pending|completed)\]"
)

CLASS = re.compile(r"(class|label|target)(es|s)?|classlabels?|y|gnd")
LABEL = re.compile(
    rf"{CLASS.pattern}|(sample)?(groups?|type|class)|conditions?|status|diagnosis|dx|phenotype"
    r"|outcome|response|treatment|disease(state|status)?|subtype|category|casecontrol"
)
DIAGNOSIS = re.compile(r"(sample)?groups?|conditions?|diagnosis|dx|phenotype|casecontrol")
_PERSON = "(subject|subj|patient|individual|donor|participant)"
SUBJECT = re.compile(
    rf"{_PERSON}{_ID}?|[a-z]*({_PERSON}|animal|mouse)(ids?|barcode|uuid)(ch1)?|(animal|mouse){_ID}"
    r"|usubjid|ptid|casesubmitterid"
)
# Names that are a subject, or a batch, only if the values look like it.
MAYBE_SUBJECT = re.compile(
    r"(mouse|animal|rat|pig|monkey|macaque|person|volunteer|host|infant|child|mother)"
    rf"{_ID}?(ch1)?|(pat|pt){_ID}|origident|pid|rid|eid|mrn|recordid|biosample|specimen|{_PERSON}{_ID}?ch1"
)
MAYBE_BATCH = re.compile(
    r"(seq|sequencing|ms|lcms|pcr|library|assay)?(cohort|study|dataset|run|lane|flowcell|experiment"
    rf"|platform|instrument|chip|slide|sentrix|plex|lab|institution|operator){_ID}?(ch1)?"
    r"|(scan|run|seq|sequencing|processing|extraction|hybridi[sz]ation|acquisition|analysis|assay)"
    r"(date|day)(ch1)?|tmt(set|plex)|tissuesourcesite|[a-z]*(center|centre)(name)?|batch[a-z]+"
    r"|sentrixposition"
)
OUTCOME_WORD = re.compile(
    r"cases?|(healthy|normal)?(controls?|ctr?l)|healthy(donors?)?|hc|normal|tumou?r|cancer|patients?"
    r"|diseased?|sick|(un|non)?(affected|treated|infected|responders?)|placebo|wt|wildtype|ko"
)
BATCH = re.compile(
    rf"(collection|study|clinical|recruitment)?(batch|site|center|centre|plate){_ID}?"
)
# Looser, and so only for columns that are already known not to be features.
BATCH_FIELD = re.compile(rf"{BATCH.pattern}|.*(batch|plate){_ID}?(ch1)?|hospital|laboratory")
DEMOGRAPHIC = re.compile(r"sex|gender|race|ethnicity|age(years|group)?|rep(licate)?")
CLINICAL = re.compile(
    r"sex|gender|age(years|at[a-z]+)?|bmi|weight|height|stage|grade|smoking|smoker|rin|survival"
    r"|(os|pfs|survival)(time|months|days|status|event)|time(point)?|visit|rep(licate)?"
    r"|(run|injection)order"
)

ROW_NUMBER = re.compile(r"|unnamed\d*|indexlevel\d|(row|level)\d?|idx|index|no|nr|rownames?|rowid")
ANY_ID = re.compile(rf"{_ID}|accession")
SAMPLE_ID = re.compile(
    rf"(samples?|specimen|array|library|barcode){_ID}?|(case|cell|run){_ID}|filename|geoaccession"
)
FEATURE_ID = re.compile(
    r"(genes?|probes?|probeset|features?|proteins?|peptide|metabolites?|compounds?|lipids?|otus?"
    r"|asv|taxon|taxa|transcripts?|mirna|cpg|analyte|entrez(gene)?|ensembl(gene)?|pubchem|tax)"
    rf"({_ID}|symbols?)?|idref|(hgnc|hugo)?symbol|ncbitaxid|cladename|targetid|lipidspecies"
)
FEATURE_ANNOTATION = re.compile(
    r"(gene|transcript|effective|exon|sequence)?(length|start|end|strand|biotype)|genetype|width"
    r"|chr|chrom|chromosome|seqnames?|position|gccontent|taxonomy|highlyvariable|dispersions"
    r"|(row|average)?(mz|rt|retentiontime)(min|med|max)?|mass|molweightkda|charge"
)
SUMMARY = re.compile(
    r"(grand|row|col|column)?(totals?|sums?|means?|average|median)|basemean|aveexpr|logfc"
    r"|logfoldchange|foldchange|pvalue|pval|padj|adjpval|qvalue|fdr"
    r"|n(unmapped|multimapping|nofeature|ambiguous)"
)

# These match the start of a name as it is written.
LIKE_A_FEATURE = re.compile(
    r"ENS[A-Z]*[GTP]\d{6}|.*_at$|ILMN_\d|A_\d\d_P\d|cg\d{8}|[a-z]{3}-(mir|let)|[NX][MR]_\d{5}"
    r"|AT\dG\d{5}|FBgn\d|HMDB\d|[kd]__|(gene|probe|feature|protein|metabolite|otu|asv)[ _.-]?\d"
    r"|(L?P[CEGIS]|TA?G|DA?G|SM|Cer|CE)[ (][OPd]?-?\d+:\d",
    re.IGNORECASE,
)
LIKE_A_SAMPLE = re.compile(
    r"GSM\d|[SED]R[RSX]\d{5}|TCGA[-.]|GTEX[-.]|.*\.(bam|sam|cel|raw|mzml)(\.gz)?$|[ACGT]{14}"
    r"|(sample|patient|subject|donor|control|ctr?l|case|tumou?r|normal|treated|trt|rep|qc)"
    r"[ _.-]?\d",
    re.IGNORECASE,
)
# Anywhere in a name. Tumours are of types 01 to 09, and normal tissue of 10 to 19.
TCGA_BARCODE = re.compile(
    r"TCGA[-._](?P<site>[A-Z\d]{2})[-._](?P<patient>[A-Z\d]{4})([-._](?P<type>[01]\d))?", re.I
)


def name_key(name: str) -> str:
    """A name less its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def is_named(name: str, *patterns: re.Pattern[str]) -> bool:
    key = name_key(re.sub(r" \(\d+\)$", "", name))
    return any(pattern.fullmatch(key) for pattern in patterns)


def names_an_id(name: str) -> bool:
    # PID and RID may be genes.
    loose = (MAYBE_SUBJECT,) if len(name) > 3 else ()
    return is_named(name, ROW_NUMBER, ANY_ID, SAMPLE_ID, FEATURE_ID, SUBJECT, *loose)
