// What a stemmer does not know of English.

/** Words that say nothing of a text's subject. "May" is a month, and "Don" a name. */
export const stopWords = new Set(
  `a about above after again against all also am an and any are aren't as at be because been before being below
  between both but by can can't cannot could couldn't did didn't do does doesn't doing don't done down during each few
  for from further had hadn't has hasn't have haven't having he her here hers herself him himself his how i if in into
  is isn't it its itself just me might more most must my myself no nor not of off on once only or other our ours
  ourselves out over own same shall she should shouldn't so some such than that the their theirs them themselves then
  there these they this those through to too under until up us very was wasn't we were weren't what when where which
  while who whom whose why will with won't would wouldn't you your yours yourself yourselves`.split(/\s+/),
);

/** Stop words that are names when they are written like this. */
export const NAMES = /\b(?:Will\b(?! (?:I|you|he|she|it|we|they|the|there|my|do|be)\b)|IT\b|US\b|WHO\b)/g;

/** A question says "did you buy" where a note says "bought". Forms with another common meaning are left out. */
export const plainForms = new Map(
  `become:became begin:began,begun blow:blew,blown break:broke,broken bring:brought build:built buy:bought
  catch:caught choose:chose,chosen come:came deal:dealt dig:dug draw:drew,drawn dream:dreamt drink:drank,drunk
  drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown
  forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hang:hung
  hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lead:led learn:learnt leave:left lend:lent lose:lost
  make:made mean:meant meet:met pay:paid ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold send:sent
  shoot:shot show:shown sing:sang,sung sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
  swim:swam,swum take:took,taken teach:taught tell:told think:thought throw:threw,thrown understand:understood
  wake:woke,woken wear:wore,worn win:won write:wrote,written
  child:children foot:feet knife:knives man:men mouse:mice person:people shelf:shelves tooth:teeth wife:wives
  woman:women`
    .split(/\s+/)
    .flatMap((entry) => {
      const [plain = '', ...forms] = entry.split(/[:,]/);
      return forms.map((form) => [form, plain] as const);
    }),
);

export const FIRST_PERSON = /\b(?:I|my|we|our)\b/i;

/** Words that frame a question more often than they name its subject. */
export const framingWords = `according activity ago attend come consider currently decide describe event ever experience
  feel get give go happen include involve kind like likely long look make many mention much new often participate plan
  receive recently regarding say see share sort specific take tell thing think time type use want way`;

/** Everyday words that stand for each other, and the two spellings of some. */
export const kindredWords = `child,kid mother,mom,mum father,dad grandmother,grandma,granny grandfather,grandpa
  family,fam friend,buddy,pal husband,hubby brother,bro sister,sis colleague,coworker boss,manager
  dog,puppy,pup,doggo cat,kitten,kitty photo,pic,picture,photograph movie,film song,tune,track book,novel
  television,tv bike,bicycle car,vehicle phone,cellphone,smartphone computer,laptop,pc
  store,shop home,house apartment,apt job,work,career business,biz college,university,uni
  trip,travel,vacation,holiday,journey gift,present advice,tip suggest,recommend problem,issue,trouble
  goal,aim hobby,pastime competition,contest,tournament,tourney award,prize,trophy
  doctor,doc,physician sick,ill,illness medicine,medication,meds injury,injure,hurt exercise,workout
  food,meal,dish birthday,bday start,begin finish,complete buy,purchase fix,repair die,death
  favorite,favourite,fav,fave color,colour neighbor,neighbour flavor,flavour center,centre theater,theatre gray,grey
  organize,organise`;
